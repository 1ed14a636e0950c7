export function addWorkerCommand(_program: unknown): void {}
