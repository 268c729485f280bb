// Bytes as text, for storage, links and the engine.

export function toBase64(bytes: Uint8Array): string {
  // A function can take only so many arguments.
  const PIECE = 8192;
  let binary = "";
  for (let at = 0; at < bytes.length; at += PIECE) {
    binary += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  }
  return btoa(binary);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
