// A simulated shop with three tastes, fields and groups.
import { trainRecommender } from "shelfwise";
import { plantedDocuments, plantedLog } from "../support/planted.js";

export const products = (count = 60) =>
  plantedDocuments(count).map((item, at) => ({
    ...item,
    group: at % 5 ? `g${at % 6}` : undefined,
    fields: { title: `Product ${at}`, category: item.label, price: at, cost: `secret ${at}` },
  }));

export const FIELDS = ["title", "category", "price"];

export const trainShop = (options = {}, count = 60) =>
  trainRecommender({ interactions: plantedLog(150, count), items: products(count) }, options);

/** Each user walks up the catalogue, so that order tells what comes next. */
export const walks = (users: number, items: number) =>
  Array.from({ length: users * 5 }, (_, row) => {
    const [user, time] = [Math.floor(row / 5), row % 5];
    return { user, item: `d${(7 * user + time) % items}`, time };
  });

export const idsOf = (list) => list.map(({ item }) => item);
