// Chooses rows in a page or in Node, with the choose.wasm that examples/wasm/build makes.

// Returns `choose(rows, keep)`, which takes an array of rows of numbers, and gives row numbers.
export async function load(wasmBytes) {
  const module = await WebAssembly.compile(wasmBytes);
  // The C library asks for a few calls on files, which evenly never makes.
  const system = new Proxy({}, { get: (_, name) => () => { throw new Error(`no ${name} here`); } });
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
  exports._initialize();

  const textAt = (address) => {
    const bytes = new Uint8Array(exports.memory.buffer, address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  };

  return (rows, keep) => {
    const columns = rows[0]?.length ?? 0;
    const uneven = rows.findIndex((row) => row.length !== columns);
    if (uneven >= 0) throw new Error(`row ${uneven} does not have ${columns} values, as row 0 has`);
    const values = exports.malloc(4 * rows.length * columns) >>> 0;
    const kept = exports.malloc(8 * rows.length) >>> 0;
    try {
      if (!values || !kept) throw new Error("out of memory");
      const floats = new Float32Array(exports.memory.buffer, values);
      rows.forEach((row, i) => floats.set(row, i * columns));
      const failure = exports.choose(values, rows.length, columns, keep, kept);
      if (failure) throw new Error(textAt(failure));
      return Array.from(new BigInt64Array(exports.memory.buffer, kept, keep), Number);
    } finally {
      exports.free(values);
      exports.free(kept);
    }
  };
}
