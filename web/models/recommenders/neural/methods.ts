import { cdae, multDae, multVae } from "./autoencoders.js";
import { ncf } from "./ncf.js";

export const neuralMethods = [multVae, multDae, cdae, ncf] as const;
