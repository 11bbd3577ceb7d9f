import { expect, it } from "vitest";
import { choose, groupNames, pick, show, suggestions, visit } from "./drive.js";

it.each([true, false])(
  "the demo trains MM-LDA, LDA and Mult-VAE; isolated: %s",
  async (isolated) => {
    const { page } = await visit({ isolated });
    expect(await page.innerText(".threads")).toMatch(isolated ? /^Threads on/ : /^Threads off/);
    expect(await page.innerText("#topic-method")).toBe("MM-LDA");
    await page.getByLabel("Use tags").click();
    await page.getByText(/Without tags, \d+% of the documents changed/).waitFor();
    expect(await groupNames(page)).toHaveLength(2);
    await show(page, "For you");
    await choose(page, "Method", "mult-vae");
    expect(await page.innerText("#trained-method")).toBe("mult-vae");
    const before = await suggestions(page);
    await pick(page, "garlic");
    expect(await suggestions(page)).not.toEqual(before);
  },
);
