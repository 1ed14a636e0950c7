export function addInspectCommand(_program: unknown): void {}
