export function addNormalizeCommand(_program: unknown): void {}
