export default async function stopSharedKafka() {
  await globalThis.stopSharedKafka?.();
}
