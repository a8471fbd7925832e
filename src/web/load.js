// Downloads the program and starts it. The file is stored gzipped, since not every host compresses it.

import start from "./lifeplus.js";
import { stop } from "./page.js";

const bar = document.querySelector("progress");

try {
  const response = await fetch(new URL("lifeplus.wasm.bin", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const meter = new TransformStream({
    transform(bytes, onwards) {
      bar.value += bytes.length;
      onwards.enqueue(bytes);
    },
  });
  const program = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "application/wasm" };
  await start({ module_or_path: new Response(program, { headers }) });
} catch (cause) {
  stop(
    `Life+ could not be loaded: ${cause.message}. It needs WebAssembly with SIMD, ` +
      "which Chrome, Edge, Firefox and Safari have all had since 2023.",
  );
}
