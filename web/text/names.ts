// What the scanner takes for a name by its shape and place, though its spelling shows that it is none.

/** Dates, ordinals, amounts and prices. */
const NUMBER =
  /^(?:\d(?:st|nd|rd|th|er?|re|[aoxhlsmp]|[ap]m|[kcm]m|[km]g|[kmgt]b|[cdm]l|lbs?|oz|ft|in|p[xt]|r?em|ms|min|sec|hrs?|yrs?|bn)$|(?:usd?|eur|gbp|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\d)/;

/** Stop words that are put in capitals for emphasis, or are always written so. */
const STRESSED = new Set(
  `all an and any are as at be but by did do eg etc few for got had has he her him his how ie if in is its
  me mr mrs my no nor not now of off on one or our out own re she so the to too two up vs was we why yes
  yet you`.split(/\s+/),
);

/** `word` is in lower case, and has no inner signs. */
export const isNoName = (word: string) => STRESSED.has(word) || NUMBER.test(word);

/** Whether a term, as it is shown, is a name that was kept for its signs or its case: C++, .NET, R, Go. */
export const isShortName = (term: string) =>
  /^(?:[A-Z][A-Za-z]{0,3}|[a-z]+(?:\+\+|#|\.js)|[a-z]*\.net)$/.test(term);
