import type { Metadata } from "next";

export const metadata: Metadata = {
  title: "Features",
  description: "Offline tide tables, current atlases and slack-water alerts.",
};

export default function Features() {
  return (
    <>
      <h1>Features</h1>
      <p>Tables that work offline, a current atlas, and alerts for the passages you choose.</p>
    </>
  );
}
