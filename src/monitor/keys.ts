/** A key by name ("up", "ctrl-a", "j"). Typed characters and pastes also carry their `text`. */
export interface Key {
  name: string;
  text?: string;
}

const ESC = "\x1b";
const PASTE_START = `${ESC}[200~`;
const PASTE_END = `${ESC}[201~`;
const CONTROLS: Record<string, string> = {
  "\r": "enter",
  "\n": "enter",
  "\t": "tab",
  "\x7f": "backspace",
  "\b": "backspace",
};
const SEQUENCES: Record<string, string> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  Z: "tab",
  "1~": "home",
  "3~": "delete",
  "4~": "end",
  "5~": "pageup",
  "6~": "pagedown",
  "7~": "home",
  "8~": "end",
};

/** Splits input into keys. Sequences arrive in pieces, so an unfinished one comes back as `rest`. */
export function decodeKeys(input: string): { keys: Key[]; rest: string } {
  const keys: Key[] = [];
  let rest = input;
  for (let next = nextKey(rest); next; next = nextKey(rest)) {
    keys.push(next.key);
    rest = rest.slice(next.length);
  }
  return { keys, rest };
}

/** Escape both is a key and starts every sequence; only a pause after it tells them apart. */
export function isLoneEscape(rest: string): boolean {
  return rest === ESC;
}

function nextKey(input: string): { key: Key; length: number } | null {
  const [char] = input;
  if (char === undefined) return null;
  if (input.startsWith(PASTE_START)) {
    const end = input.indexOf(PASTE_END);
    if (end < 0) return null;
    return {
      key: { name: "paste", text: input.slice(PASTE_START.length, end) },
      length: end + PASTE_END.length,
    };
  }
  if (char === ESC) return escapedKey(input.slice(1));
  if (char >= " " && char !== "\x7f") return { key: { name: char, text: char }, length: char.length };
  return {
    key: { name: CONTROLS[char] ?? `ctrl-${String.fromCharCode(char.charCodeAt(0) + 96)}` },
    length: 1,
  };
}

function escapedKey(tail: string): { key: Key; length: number } | null {
  if (/^(\[[0-?]*[ -/]*|O)?$/.test(tail)) return null;
  const [whole, parameters = "", final] = /^[[O]([0-?]*)[ -/]*([@-~])/.exec(tail) ?? [];
  if (!whole) return { key: { name: "escape" }, length: 1 };
  const name = SEQUENCES[final === "~" ? `${parameters.split(";")[0]}~` : `${final}`] ?? "unknown";
  return { key: { name }, length: whole.length + 1 };
}
