// Simulated logs with times.
import { seededRandom } from "./planted.js";

/** Users who mostly step to the next of the items d0, d1 … round a ring. Without `isOrdered`, each user's times are shuffled. */
export function ringLog(users: number, items: number, isOrdered = true) {
  const random = seededRandom(4);
  const below = (count: number) => Math.floor(random() * count);
  return Array.from({ length: users }, (_, user) => {
    const start = below(1000);
    let item = below(items);
    return Array.from({ length: 6 }, (_, step) => {
      item = random() < 0.85 ? (item + 1) % items : below(items);
      return {
        user: `u${user}`,
        item: `d${item}`,
        time: start + (isOrdered ? step / 6 : random()),
      };
    });
  }).flat();
}

export const DAY = 86_400_000;

/** Everybody opens "guide". Four users in five came over a year ago for the old items, and the rest this week for the new. */
export function staleLog() {
  const random = seededRandom(6);
  return Array.from({ length: 500 }, (_, user) => {
    const isNew = user % 5 === 0;
    const time = new Date((isNew ? 800 - 7 * random() : 400 * random()) * DAY);
    const items = [0, 1, 2].map(() => `${isNew ? "new" : "old"}${Math.floor(12 * random())}`);
    return ["guide", ...items].map((item) => ({ user, item, time }));
  }).flat();
}
