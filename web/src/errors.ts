import type { Problem, SwardError } from './types.js';

/** Tells Sward's own errors, which have `problems`, from any others. */
export function isSwardError(error: unknown): error is SwardError {
  return error instanceof Error && error.name === 'SwardError';
}

export function refusal(message: string, problems: Problem[] = [{ message, isWarning: false }]): SwardError {
  return Object.assign(new Error(message), { name: 'SwardError' as const, problems });
}
