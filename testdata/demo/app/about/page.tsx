import type { Metadata } from "next";

export const metadata: Metadata = {
  title: "About",
  description: "Why we built Tidewater, and where its predictions come from.",
};

export default function About() {
  return (
    <>
      <h1>About</h1>
      <p>We ran aground once, and wrote this so that it would stay once.</p>
    </>
  );
}
