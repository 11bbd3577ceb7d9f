import { collaborativeAuto } from "./collaborative.js";
import { contentAuto } from "./content.js";
import { hybridAuto } from "./hybrid.js";

export const autoMethods = [collaborativeAuto, contentAuto, hybridAuto] as const;
