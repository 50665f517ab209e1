const ALPHABET = "abcdefghjkmnpqrstvwxyz0123456789";

export function newUid(): string {
  return uidFrom(crypto.getRandomValues(new Uint8Array(13)));
}

/** The same uid for the same text, on any machine. */
export function stableUid(text: string): string {
  return uidFrom(Bun.CryptoHasher.hash("sha256", text));
}

/** 13 characters holding 64 bits. The first is a letter, so a uid never reads as a numeric id. */
function uidFrom(bytes: Uint8Array): string {
  let uid = "";
  for (let i = 0; i < 13; i++) uid += ALPHABET[(bytes[i] ?? 0) & (i === 0 ? 15 : 31)];
  return uid;
}
