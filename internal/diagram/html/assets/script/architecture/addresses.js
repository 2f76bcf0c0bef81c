// The addresses of instances, which start with "ROOT:" in a picture of several roots.

const KEY = String.raw`\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\]`;
const INSTANCE_KEY = new RegExp(KEY, "g");
const MODULE_CALL = new RegExp(String.raw`module\.[^.[]+(?:${KEY})?\.`, "gy");
const ROOT = /^[^"]*?:/;

/**
 * Returns the root and the modules that an instance is in, the outermost first, each as it is addressed.
 * @param {string} address
 */
export function scopesOf(address) {
  const root = ROOT.exec(address)?.[0] ?? "";
  const calls = [...address.slice(root.length).matchAll(MODULE_CALL)];
  return [root, ...calls.map((call) => address.slice(0, root.length + call.index + call[0].length - 1))].filter(Boolean);
}

/**
 * Returns an address as it is, without the keys of its modules, and without any.
 * @param {string} address
 */
export function spellingsOf(address) {
  const withOwnKey = address.replace(INSTANCE_KEY, (key, at) => (at + key.length === address.length ? key : ""));
  return [address, withOwnKey, address.replace(INSTANCE_KEY, "")];
}

/**
 * Reports whether an address names an instance, or a root or module that it is in. It may leave out the root, and keys.
 * @param {string} asked
 * @param {string} instance
 */
export function isMeantBy(asked, instance) {
  return [instance, ...scopesOf(instance)].flatMap(spellingsOf).some((address) => address === asked || address.replace(ROOT, "") === asked);
}
