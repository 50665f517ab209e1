import { useLayoutEffect, useState } from "preact/hooks";

export type Address = Record<string, string | undefined>;

/** The filters and the open task, kept in the address, so that a reload or a bookmark has them. */
export function useAddress(): [Address, (changes: Address) => void] {
  const [address, setAddress] = useState<Address>(Object.fromEntries(new URLSearchParams(location.search)));
  useLayoutEffect(() => {
    const query = String(new URLSearchParams(address as Record<string, string>));
    history.replaceState(null, "", `/${query && `?${query}`}${location.hash}`);
  }, [address]);
  const change = (changes: Address): void =>
    setAddress((old) =>
      Object.fromEntries(Object.entries({ ...old, ...changes }).filter(([, value]) => value)),
    );
  return [address, change];
}
