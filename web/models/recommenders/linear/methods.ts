import { ease, slim } from "./item-weights.js";
import { rowOf } from "./tunable.js";
import { wmf } from "./wmf.js";

export const linearMethods = [rowOf(ease), rowOf(slim), rowOf(wmf)] as const;
