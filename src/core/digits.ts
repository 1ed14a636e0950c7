/** Groups digits in threes. `Intl` would do it too, but takes longer to start than most commands take to run. */
export const groupDigits = (whole: number | bigint | string): string => String(whole).replace(/\B(?=(\d{3})+$)/g, ',');
