/** Stands in for two globals that the bindings use, and that WeChat and native Cocos lack. */

import { utf8fromStringLoose, utf8toStringLoose } from "@exodus/bytes/utf8.js";

export class TextEncoder {
  encode(text: string): Uint8Array {
    return utf8fromStringLoose(text);
  }
}

export class TextDecoder {
  decode(bytes?: Uint8Array): string {
    return bytes ? utf8toStringLoose(bytes) : "";
  }
}
