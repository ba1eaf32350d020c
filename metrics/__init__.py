"""All that only the pilot manager may know: alerts, matching, results and reports."""
