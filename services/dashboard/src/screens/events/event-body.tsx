import { Payload } from '../../ui/code.tsx';

export function EventBody({ title = 'Payload', body }: { title?: string; body: string | null }) {
  if (body === null) return <p className="soft">The payload is no longer kept, so it cannot be shown.</p>;
  return <Payload title={title} text={body} />;
}
