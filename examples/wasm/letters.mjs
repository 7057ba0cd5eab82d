// node examples/wasm/letters.mjs: chooses 5 of the 20,000 letters to label first.
import { readFileSync } from "node:fs";
import { load } from "./choose.mjs";

const lines = readFileSync("examples/data/letter.csv", "utf8").trim().split("\n").slice(1);
const rows = lines.map((line) => line.split(",").slice(0, 16).map(Number));

const choose = await load(readFileSync("build-wasm/choose.wasm"));
console.log(choose(rows, 5).join(" "));
