// tfjs.js FILE. One epoch of Liang's Mult-VAE on the wasm backend. FILE lists each user's item numbers.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const load = createRequire(`${process.env.PEER_PACKAGES}/`);
const tf = load("@tensorflow/tfjs");
load("@tensorflow/tfjs-backend-wasm").setThreadsCount(1);
await tf.setBackend("wasm");

const BATCH = 500;
/** @type {number[][]} */
const users = JSON.parse(readFileSync(process.argv[2], "utf8"));
const items = 1 + users.flat().reduce((a, b) => Math.max(a, b));
const layers = [
  [items, 600],
  [600, 400],
  [200, 600],
  [600, items],
].map(([inputs, outputs]) => ({
  weights: tf.variable(tf.initializers.glorotUniform({ seed: 1 }).apply([inputs, outputs])),
  bias: tf.variable(tf.zeros([outputs])),
}));
const dense = (/** @type {unknown} */ x, /** @type {number} */ level) =>
  tf.add(tf.matMul(x, layers[level].weights), layers[level].bias);
const adam = tf.train.adam(1e-3);

/** @param {number[][]} batch */
function step(batch) {
  const cells = new Float32Array(batch.length * items);
  batch.forEach((history, row) => history.forEach((item) => (cells[row * items + item] = 1)));
  adam.minimize(() => {
    const x = tf.tensor2d(cells, [batch.length, items]);
    const input = tf.dropout(x.div(x.sum(1, true).sqrt()), 0.5);
    const [mean, logVariance] = tf.split(dense(dense(input, 0).tanh(), 1), 2, 1);
    const code = mean.add(tf.randomNormal(mean.shape).mul(logVariance.mul(0.5).exp()));
    const kl = mean.square().add(logVariance.exp()).sub(logVariance).sub(1).sum().mul(0.5);
    const fit = x.mul(dense(dense(code, 2).tanh(), 3).logSoftmax()).sum();
    return kl.mul(0.2).sub(fit).div(batch.length);
  });
}

step(users.slice(0, 50));
const start = process.cpuUsage();
for (let first = 0; first < users.length; first += BATCH) step(users.slice(first, first + BATCH));
console.log(JSON.stringify({ seconds: process.cpuUsage(start).user / 1e6 }));
