declare module 'fs-native-extensions' {
  /** Takes the kernel's exclusive, advisory lock on an open file. False when another descriptor holds it. */
  export function tryLock(fd: number): boolean;
}
