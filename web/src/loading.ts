// Fetching the engine, with a sign of how far it has come.

/** Its size as it is run. What crosses the network may be packed, and then has another length. */
declare const ENGINE_BYTES: number;

export async function loadEngine(address: string): Promise<WebAssembly.Module> {
  const sign = document.getElementById("loading");
  let arrived = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, onward) {
      arrived += piece.length;
      sign?.querySelector("progress")?.setAttribute("value", String(arrived / ENGINE_BYTES));
      onward.enqueue(piece);
    },
  });
  try {
    const response = await fetch(address);
    const bytes = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
    const module = await WebAssembly.compile(bytes);
    sign?.remove();
    return module;
  } catch (cause) {
    const advice = "The engine could not be loaded. Check your connection, and reload the page.";
    sign?.replaceChildren(advice);
    throw new Error(advice, { cause });
  }
}
