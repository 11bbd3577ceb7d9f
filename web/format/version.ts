/** Raise it for any change that an earlier release could misread, and keep reading the old ones. */
export const FORMAT_VERSION = 2;
