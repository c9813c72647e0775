/** The list of refusals and corrections, newest first. */

import { element } from "./dom";

const ENTRIES_MAX = 100;

export class Log {
  private readonly list = element("log", HTMLOListElement);
  /** Refusals whose explanation has yet to come from the server, oldest first. */
  private unexplained: { reason: string; detail: Text }[] = [];

  add(kind: "refusal" | "correction", title: string, text = ""): Text {
    const [entry, heading, detail] = [document.createElement("li"), document.createElement("b"), new Text(text)];
    [entry.className, heading.textContent] = [kind, title];
    entry.append(heading, detail);
    this.list.prepend(entry);
    this.list.children[ENTRIES_MAX]?.remove();
    return detail;
  }

  refuse(reason: string): void {
    this.unexplained = [...this.unexplained.slice(-ENTRIES_MAX), { reason, detail: this.add("refusal", reason) }];
  }

  /** Takes the server's `reason: details`. One that explains no refusal gets an entry of its own. */
  explain(message: string): void {
    const [reason = "", ...rest] = message.split(": ");
    const text = rest.join(": ").replace(/(\.\d)\d+/g, "$1");
    const refusal = this.unexplained.find((waiting) => waiting.reason === reason);
    this.unexplained = this.unexplained.filter((waiting) => waiting !== refusal);
    if (refusal) refusal.detail.data = text;
    else this.add("refusal", reason, text);
  }
}
