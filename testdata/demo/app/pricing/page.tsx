import type { Metadata } from "next";

export const metadata: Metadata = {
  title: "Pricing",
  description: "Free for one harbour. Four euros a month for the whole coast.",
  alternates: { canonical: "/pricing" },
  // Hidden until the launch.
  robots: { index: false },
};

export default function Pricing() {
  return (
    <>
      <h1>Pricing</h1>
      <p>Free for one harbour. Four euros a month for the whole coast.</p>
    </>
  );
}
