/** At most `length` characters, with an ellipsis if cut. A URL goes whole: half of one would be a wrong link. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "");
  return `${withoutHalfUrl(head, text).trimEnd()}…`;
}

export const URL_PATTERN = /\b[a-z][a-z0-9+]{1,15}:\/\/\S+/i;

/** `head`, the start of `text`, less the beginning of a URL that it cuts through. */
export function withoutHalfUrl(head: string, text: string): string {
  const wordStart = head.lastIndexOf(" ") + 1;
  const url = URL_PATTERN.exec(/\S*/.exec(text.slice(wordStart, head.length + 20))?.[0] ?? "");
  return url && text[head.length] !== " " ? head.slice(0, wordStart + url.index) : head;
}
