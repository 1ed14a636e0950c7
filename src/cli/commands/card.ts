export function addCardCommands(_program: unknown): void {}
