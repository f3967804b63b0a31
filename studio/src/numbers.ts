import type { Triple } from "./api/client";

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
export const rounded = (values: number[], decimals: number) => values.map((x) => Number(x.toFixed(decimals))) as Triple;
/** For CSS. */
export const percentage = (fraction: number) => `${100 * fraction}%`;
