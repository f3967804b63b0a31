// The server's arrays come in base 64.

export function bytes(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const array = new Uint8Array(binary.length);
  for (let i = 0; i < array.length; i++) array[i] = binary.charCodeAt(i);
  return array;
}

export const floats = (text: string) => new Float32Array(bytes(text).buffer);
export const shorts = (text: string) => new Uint16Array(bytes(text).buffer);
export const indices = (text: string) => new Uint32Array(bytes(text).buffer);
