declare module 'snappyjs' {
  const snappy: { uncompress(data: Buffer, maxLength: number): Uint8Array };
  export default snappy;
}
