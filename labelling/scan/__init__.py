"""One background decode of the footage, and what is made from it: previews, activity and trails."""
