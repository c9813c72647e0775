/** What a tab keeps across a reload. A browser that forbids storage starts afresh each time. */

const PREFIX = "surefoot.";

function withStorage<T>(act: (storage: Storage) => T): T | undefined {
  try {
    return act(sessionStorage);
  } catch {
    return undefined;
  }
}

export function recall(name: string): string | undefined {
  return withStorage((storage) => storage.getItem(PREFIX + name)) ?? undefined;
}

/** With no value, it forgets. */
export function remember(name: string, value?: string): void {
  withStorage((storage) => {
    if (value === undefined) storage.removeItem(PREFIX + name);
    else storage.setItem(PREFIX + name, value);
  });
}

/** The remembered one of these choices, or else the usual one. */
export function recallChoice<T extends string>(name: string, choices: readonly T[], usual: T): T {
  return choices.find((choice) => choice === recall(name)) ?? usual;
}
