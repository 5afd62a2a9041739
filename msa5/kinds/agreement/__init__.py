"""The attribute agreement study: several appraisers rate the same parts several times."""
