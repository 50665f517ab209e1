import { toFailure } from "../errors";

export interface Finding {
  check: string;
  /** A `problem` stops Pigeon or has damaged data; a `warning` puts data at risk. */
  level: "ok" | "warning" | "problem";
  message: string;
  fix: string | null;
}

export function passed(check: string, message: string): Finding {
  return { check, level: "ok", message, fix: null };
}

export function warning(check: string, message: string, fix: string): Finding {
  return { check, level: "warning", message, fix };
}

export function problem(check: string, message: string, fix: string | null): Finding {
  return { check, level: "problem", message, fix };
}

/** One broken thing must not hide the other findings. */
export async function attempt(check: string, run: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await run();
  } catch (error) {
    const { message, hint } = toFailure(error);
    return [problem(check, message, hint)];
  }
}
