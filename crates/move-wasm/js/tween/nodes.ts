/** The steps that only a node of Cocos Creator can take. */

import { instant, type Leaf } from "./steps.js";

interface Node {
  getComponentsInChildren(name: string): { enabled: boolean }[];
  removeFromParent(): void;
  destroy(): unknown;
}

function nodeStep(name: string, act: (node: Node) => void, reversed?: () => Leaf): Leaf {
  return instant((target) => {
    if (!("removeFromParent" in target)) throw new Error(`\`${name}\` needs a node for its target`);
    act(target as Node);
  }, reversed);
}

export function showStep(isShown: boolean): Leaf {
  const enable = (node: Node): void => {
    for (const renderer of node.getComponentsInChildren("cc.Renderer")) renderer.enabled = isShown;
  };
  return nodeStep(isShown ? "show" : "hide", enable, () => showStep(!isShown));
}

export function removeStep(destroys: boolean): Leaf {
  return nodeStep(destroys ? "destroySelf" : "removeSelf", (node) => {
    node.removeFromParent();
    if (destroys) node.destroy();
  });
}
