/// <reference types="@foxglove/wasm-zstd" />
import zstd from "@foxglove/wasm-zstd";

await zstd.isLoaded;

export const { compress } = zstd;

export const decompressHandlers = {
  zstd: (bytes: Uint8Array, size: bigint): Uint8Array => zstd.decompress(bytes, Number(size)),
};
