import { hashOf } from "./forms.js";
import type { Meter, Steps } from "./steps.js";

/** Stemming a form and looking up its key, in the units of {@link Meter}. */
const KEY_WORK = 150;

/** Groups forms by key, with keys numbered as they are first met. */
export class Keys {
  readonly names: string[] = [];
  /** The key of each form, or -1 for a form that is dropped. */
  readonly ofForm: number[] = [];
  // Chains of keys by hash. A Map is slow to hash and to grow over this many new strings.
  readonly #last: Int32Array;
  readonly #previous: number[] = [];

  private constructor(forms: number) {
    this.#last = new Int32Array(2 * forms + 1).fill(-1);
  }

  static *of(
    forms: number,
    keyOf: (form: number) => string | undefined,
    meter: Meter,
  ): Steps<Keys> {
    const keys = new Keys(forms);
    for (let form = 0; form < forms; form++) {
      keys.addForm(keyOf(form));
      if (meter.spend(KEY_WORK)) yield;
    }
    return keys;
  }

  addForm(name: string | undefined): void {
    this.ofForm.push(name === undefined ? -1 : this.indexOf(name));
  }

  /** Adds the key if it is new. */
  indexOf(name: string): number {
    const chain = (hashOf(name) >>> 1) % this.#last.length;
    for (let key = this.#last[chain]; key >= 0; key = this.#previous[key]) {
      if (this.names[key] === name) return key;
    }
    this.#previous.push(this.#last[chain]);
    return (this.#last[chain] = this.names.push(name) - 1);
  }
}
