import { CircleAlert, CircleCheck } from 'lucide-react';
import { createStore } from './store.ts';
import './toast.css';

const SHOWN_MS = { good: 4000, bad: 10_000 };
const current = createStore<{ text: string; tone: 'good' | 'bad' } | null>(null);
let timer: number | undefined;

export function toast(text: string, tone: 'good' | 'bad' = 'good'): void {
  current.set({ text, tone });
  clearTimeout(timer);
  timer = window.setTimeout(() => current.set(null), SHOWN_MS[tone]);
}

export const toastFailure = (error: Error): void => toast(error.message, 'bad');

export function Toaster() {
  const message = current.useValue();
  return (
    <div role="status">
      {message && (
        <div className="toast" data-tone={message.tone}>
          {message.tone === 'good' ? <CircleCheck className="toned" /> : <CircleAlert className="toned" />}
          {message.text}
        </div>
      )}
    </div>
  );
}
