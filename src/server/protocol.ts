/** Raised only when an older client or server could misread the other. */
export const PROTOCOL = "2";
/** On every request and reply. Its absence from a reply means the server is not Pigeon. */
export const PROTOCOL_HEADER = "pigeon-protocol";
/** How many milliseconds a write may wait for the lock, where the caller has a time limit of its own. */
export const LOCK_WAIT_HEADER = "pigeon-lock-wait";
export const MAX_BODY_BYTES = 1 << 20;
/** One long poll. Short enough for any idle timeout between the two machines. */
export const MAX_POLL_MS = 20_000;
