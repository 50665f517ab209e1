/** JSON escapes only the C0 controls; a terminal also obeys DEL and the C1 range. */
export function toJson(data: object): string {
  return JSON.stringify(data).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}
