export const EXIT_CODES = {
  internal: 1,
  storage: 1,
  git: 1,
  network: 1,
  unconfirmed: 1,
  unauthorized: 1,
  forbidden: 1,
  not_pigeon: 1,
  version_mismatch: 1,
  invalid_input: 2,
  invalid_config: 2,
  not_found: 3,
  conflict: 4,
  nothing_to_claim: 5,
  timeout: 5,
  interrupted: 130,
} as const;

export type ErrorCode = keyof typeof EXIT_CODES;

export interface Failure {
  code: ErrorCode;
  message: string;
  hint: string | null;
  /** The input fields that would let the call through, so that a surface can ask for them. */
  needs?: readonly string[];
}

/** A failure the user can act on: the message names the cause, the hint names the fix. */
export class PigeonError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string | null = null,
    readonly needs?: readonly string[],
  ) {
    super(message);
  }
}

export function invalid(message: string, hint?: string): PigeonError {
  return new PigeonError("invalid_input", message, hint);
}

export function toFailure(error: unknown): Failure {
  if (error instanceof PigeonError) {
    const { code, message, hint, needs } = error;
    return { code, message, hint, ...(needs && { needs }) };
  }
  const fromDisk = error instanceof Error && ("syscall" in error || error.name === "SQLiteError");
  return {
    code: fromDisk ? "storage" : "internal",
    message: messageOf(error),
    hint:
      systemCode(error) === "EROFS"
        ? "The queue must be brought back or upgraded, which a sandbox does not allow. Run any `pigeon` command once outside it."
        : "Run `pigeon doctor` to check the queue and its folders.",
  };
}

export function fromFailure({ code, message, hint, needs }: Failure): PigeonError {
  return new PigeonError(code, message, hint, needs);
}

export function isOutage(error: unknown): boolean {
  return error instanceof PigeonError && error.code === "network";
}

/** Runs `read`, and says in any failure where the value came from. */
export function within<T>(place: string | (() => string), read: () => T, code?: ErrorCode): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof PigeonError)) throw error;
    const where = typeof place === "string" ? place : place();
    throw new PigeonError(code ?? error.code, `${where}: ${error.message}`, error.hint);
  }
}

/** The `code` of a system or SQLite error, such as ENOENT or SQLITE_BUSY. */
export function systemCode(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Another process holds a lock that SQLite needs. */
export function isBusy(error: unknown): boolean {
  return systemCode(error).startsWith("SQLITE_BUSY");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A value as an error shows it: quoted, and cut short if long. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > 80 ? `${text.slice(0, 79).toWellFormed()}…` : text;
}

/** Tells the caller something that is neither the result nor a failure. */
export type Notify = (text: string) => void;

export function isTimeout(error: unknown): boolean {
  return error instanceof PigeonError && error.code === "timeout";
}
