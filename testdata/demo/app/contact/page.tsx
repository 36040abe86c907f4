import { pageMetadata, site } from "@/lib/site";

export const metadata = pageMetadata("Contact", `Write to the people who make ${site.name}.`, "/contact");

export default function Contact() {
  return (
    <>
      <h1>Contact</h1>
      <p>Is your harbour missing? Tell us, and we will add it.</p>
    </>
  );
}
