export default function Home() {
  return (
    <>
      <h1>Leave on the right tide</h1>
      <p>Tide tables for your harbour, and a message an hour before slack water.</p>
    </>
  );
}
