/** Tells the player what the server has done: in the list, and on the map. */

import type { Cause, ClientEvent } from "move-wasm";
import type { Connection } from "./connection";
import type { Den, DenMessage } from "./den";
import { setText } from "./dom";
import { Log } from "./log";
import type { Notices } from "./notices";
import type { Stage } from "./stage";
import { asSentence, refusalInWords } from "./words";

const WISH_REFUSED = "wish: ";
const CORRECTIONS: Partial<Record<Cause, string>> = {
  hold: "Rooted",
  forced: "Knocked back",
  teleport: "Teleported",
  led: "Led",
  terrain: "Blocked",
};

export class News {
  private readonly log = new Log();
  private pullBacks = 0;

  constructor(
    private readonly connection: Connection,
    private readonly stage: Stage,
    private readonly den: Den,
    private readonly notices: Notices,
  ) {}

  /** Something that the client itself declined. */
  notSent(sentence: string): void {
    this.log.add("refusal", "Not sent", sentence);
    this.notices.toast(sentence);
  }

  hear(event: ClientEvent): void {
    if (event.type === "ground_changed") {
      this.log.add("correction", "Door", "moved by the server");
    } else if (event.type === "link_taken") {
      this.log.add("correction", "Link", "taken");
    } else if (event.type === "pong") {
      setText("round-trip", `${Math.round(event.roundTripMs / this.connection.clockRate)} ms`);
    } else if (event.type === "refused") {
      this.log.refuse(event.reason);
      this.notices.toast(refusalInWords(event.reason));
    } else if (event.type === "complaint") {
      this.log.add("refusal", event.fault, event.text);
    } else if (event.type === "game") {
      this.hearGame(new TextDecoder().decode(new Uint8Array(event.bytes)));
    } else if (event.type === "corrected" && event.cause !== "spawn") {
      this.showCorrection(event.cause);
    }
  }

  private hearGame(text: string): void {
    if (!text.startsWith("{")) {
      this.log.explain(text);
      if (text.startsWith(WISH_REFUSED)) this.notices.toast(asSentence(text.slice(WISH_REFUSED.length)));
      return;
    }
    const message = JSON.parse(text) as DenMessage | { type: "effect"; text: string };
    if (message.type === "effect") {
      this.log.add("correction", message.text, "by the server");
    } else {
      this.den.hear(message);
      if (message.type === "den") return;
      this.log.add("correction", "Fight", message.text);
    }
    const hero = this.connection.client.ownPose();
    if (hero) this.stage.mark(hero.position, message.text);
  }

  private showCorrection(cause: Cause): void {
    const { client, witness } = this.connection;
    // The den says what a fear is, and its every leg is a correction.
    if (cause !== "pull_back" && client.ownPose()?.hold === "fear") return;
    // The hero glides to its new place, so the ghost says where that is. A teleport is the exception.
    const [title, pose] = [CORRECTIONS[cause], cause === "teleport" ? client.ownPose() : witness.observedPose()];
    if (cause === "pull_back") setText("pull-backs", ++this.pullBacks);
    else this.log.add("correction", title ?? cause, "by the server");
    if (pose) this.stage.mark(pose.position, title ?? "Pulled back");
  }
}
