import type { Metadata } from "next";

export const site = {
  name: "Tidewater",
  url: "https://tidewater.example",
};

export function pageMetadata(title: string, description: string, path: string): Metadata {
  return { title, description, alternates: { canonical: path } };
}
