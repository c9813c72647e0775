/** What the page tells a player, in place of the codes that a program reads. */

export const PRESETS = {
  strict: "Forgives a stall of 1 s, and catches up at 115% of your speed.",
  default: "Forgives a stall of 3 s, and catches up at 125% of your speed.",
  mobile: "Forgives a stall of 6 s, and catches up at 150% of your speed.",
  classic: "Pulls you back if a request starts over 400 from the server's idea. It checks nothing between requests.",
  adaptive: "Forgives a stall of 15 s if it saw the link stall, and otherwise 1 s.",
};
export type Preset = keyof typeof PRESETS;

export const HACK_UNDER_CLASSIC =
  "Classic checks only where each request starts. On one long click it never sees the hack: " +
  "you run ahead on your own screen, and the server's hero keeps its speed. Your next click is pulled back.";

export const NEW_HERO =
  "This is a new hero. The server no longer had yours: it was restarted, or you were away for over 30 s.";

export const DISMOUNT = "A horse does not swim. Press Ride to dismount.";

const REFUSALS: Partial<Record<string, string>> = {
  too_fast: "Pulled back: you got there sooner than your speed allows.",
  too_far: "Pulled back: you were too far from the server's idea of you.",
  off_track: "Pulled back: you were off the path that you had sent.",
  blocked: "Pulled back: that way is blocked.",
  backlog: "Pulled back: too many of your moves came at once.",
  special_in_progress: "Wait until you have stopped flying.",
  jump_in_progress: "Wait until you have landed.",
  cannot_move: "You cannot move just now.",
  gait_not_granted: "Your hero lacks that gait.",
  wrong_ground: "That gait does not suit this ground.",
  jump_beyond_limits: "You cannot jump that far.",
};

export function refusalInWords(reason: string): string {
  return REFUSALS[reason] ?? "The server refused that move.";
}

/** The client's errors, and the server's answers to wishes, are clauses. */
export function asSentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
}
