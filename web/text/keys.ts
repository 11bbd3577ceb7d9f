import type { Meter, Steps } from "./steps.js";

/** Stemming a form and looking up its key, in the units of {@link Meter}. */
const KEY_WORK = 150;

/** Groups forms by key, with keys numbered as they are first met. */
export class Keys {
  readonly names: string[] = [];
  /** The key of each form, or -1 for a form that is dropped. */
  readonly ofForm: number[] = [];
  readonly #indices = new Map<string, number>();

  static *of(
    forms: number,
    keyOf: (form: number) => string | undefined,
    meter: Meter,
  ): Steps<Keys> {
    const keys = new Keys();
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
    let key = this.#indices.get(name);
    if (key === undefined) this.#indices.set(name, (key = this.names.push(name) - 1));
    return key;
  }
}
